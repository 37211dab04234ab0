import { Picture, Posts, Products, Text } from "../components/parts";
import content from "../content.json";

export default function Page() {
  return (
    <>
      <h1>Brew Shop</h1>
      <Picture name="hero" />
      <Products slugs={content.products.slice(0, 6)} />
      <Text paragraphs={3} />
      <Posts slugs={content.posts.slice(0, 3)} />
    </>
  );
}
